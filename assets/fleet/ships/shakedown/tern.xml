<?xml version="1.0" encoding="UTF-8"?>
<ship name="Tern">
 <base_type>Tern</base_type>
 <gfx size="72" sx="8" sy="8">tern</gfx>
 <sound>shakedown/engine_light</sound>
 <class>Scout</class>
 <price>95000</price>
 <points>15</points>
 <time_mod>0.9</time_mod>
 <trail_generator x="-19" y="0" h="1">ion wake</trail_generator>
 <trail_generator x="-20" y="22" h="0">vapour wake</trail_generator>
 <trail_generator x="-20" y="-22" h="0">vapour wake</trail_generator>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Pilots' Guild</faction>
 <description>All wing and antenna. Terns go ahead of a convoy, count what is waiting for it, and leave faster than they came.</description>
 <characteristics>
  <crew>1</crew>
  <mass>24</mass>
  <fuel_consumption>100</fuel_consumption>
  <cargo>4</cargo>
 </characteristics>
 <health>
  <armour>15</armour>
 </health>
 <slots>
  <weapon size="small" x="27" y="0" h="0" />
  <utility size="small" prop="systems">Candle Core</utility>
  <utility size="small">Sprint Burner</utility>
  <utility size="small" />
  <structure size="small" prop="engines">Breeze Drive</structure>
  <structure size="small" prop="hull">Clinker Plating</structure>
  <structure size="small" />
 </slots>
 <stats>
  <speed_mod>15</speed_mod>
  <turn_mod>15</turn_mod>
 </stats>
 <tags>
  <tag>guild</tag>
  <tag>light</tag>
 </tags>
</ship>
