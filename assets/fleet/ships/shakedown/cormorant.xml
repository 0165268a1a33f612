<?xml version="1.0" encoding="UTF-8"?>
<ship name="Cormorant">
 <base_type>Cormorant</base_type>
 <gfx size="168" sx="10" sy="10">cormorant</gfx>
 <sound>shakedown/engine_heavy</sound>
 <class>Destroyer</class>
 <price>1900000</price>
 <points>85</points>
 <time_mod>1.2</time_mod>
 <trail_generator x="-63" y="0" h="2">wide ion wake</trail_generator>
 <trail_generator x="-58" y="15" h="0">wide ion wake</trail_generator>
 <trail_generator x="-58" y="-15" h="0">wide ion wake</trail_generator>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Pilots' Guild</faction>
 <licence>Guild Charter</licence>
 <cond>faction.reputationGlobal("Pilots' Guild") &gt;= 10</cond>
 <condstr>Your standing with the Pilots' Guild must be at least 10.</condstr>
 <description>A line of turrets with a ship built under it. Cormorants keep station beside a convoy and make the approach expensive from every side.</description>
 <characteristics>
  <crew>28</crew>
  <mass>420</mass>
  <fuel_consumption>300</fuel_consumption>
  <cargo>30</cargo>
 </characteristics>
 <health>
  <armour>380</armour>
 </health>
 <slots>
  <weapon size="large" x="36" y="0" h="9.9">Siege Turret</weapon>
  <weapon size="medium" x="14" y="0" h="14.1">Picket Turret</weapon>
  <weapon size="medium" x="-22" y="17" h="7.1">Picket Turret</weapon>
  <weapon size="medium" x="-22" y="-17" h="7.1">Picket Turret</weapon>
  <weapon size="medium" x="66" y="0" h="1.4">Harrier Missiles</weapon>
  <utility size="medium" prop="systems">Lantern Core</utility>
  <utility size="medium" />
  <utility size="small" />
  <structure size="medium" prop="engines">Gale Drive</structure>
  <structure size="medium" prop="hull">Carvel Plating</structure>
  <structure size="medium" />
  <structure size="small" />
 </slots>
 <stats>
  <tur_damage>10</tur_damage>
  <armour_mod>15</armour_mod>
 </stats>
 <tags>
  <tag>guild</tag>
  <tag>military</tag>
 </tags>
</ship>
