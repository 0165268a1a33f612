<?xml version="1.0" encoding="UTF-8"?>
<effect name="Embers">
 <description>The hull is burning.</description>
 <duration>3</duration>
 <icon>gfx/outfit/store/shakedown</icon>
 <debuff/>
 <stats>
  <!-- Each second, times the scale that the script gives. -->
  <damage>1</damage>
 </stats>
</effect>
