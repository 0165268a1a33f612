
-- Keep this line. Without it, the stats in the XML count only while the script has the outfit switched on.
notactive = true
