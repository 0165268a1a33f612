<?xml version="1.0" encoding="UTF-8"?>
<ship name="Petrel">
 <base_type>Petrel</base_type>
 <gfx size="88" sx="8" sy="8">petrel</gfx>
 <sound>shakedown/engine_light</sound>
 <class>Fighter</class>
 <price>380000</price>
 <points>35</points>
 <time_mod>1</time_mod>
 <trail_generator x="-26" y="7" h="1">ion wake</trail_generator>
 <trail_generator x="-26" y="-7" h="1">ion wake</trail_generator>
 <trail_generator x="-20" y="29" h="0">vapour wake</trail_generator>
 <trail_generator x="-20" y="-29" h="0">vapour wake</trail_generator>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Pilots' Guild</faction>
 <description>The Guild's escort fighter: two cannon on the wings, rockets under the nose, and more drive than it strictly needs.</description>
 <characteristics>
  <crew>1</crew>
  <mass>70</mass>
  <fuel_consumption>100</fuel_consumption>
  <cargo>6</cargo>
 </characteristics>
 <health>
  <armour>45</armour>
 </health>
 <slots>
  <weapon size="small" x="17" y="13.5" h="1.4">Pulse Cannon</weapon>
  <weapon size="small" x="17" y="-13.5" h="1.4">Pulse Cannon</weapon>
  <weapon size="small" x="33" y="0" h="-1.4">Squib Rockets</weapon>
  <utility size="small" prop="systems">Candle Core</utility>
  <utility size="small">Sprint Burner</utility>
  <utility size="small">Surge Capacitor</utility>
  <structure size="small" prop="engines">Breeze Drive</structure>
  <structure size="small" prop="hull">Clinker Plating</structure>
  <structure size="small">Retro Jets</structure>
  <structure size="small" />
 </slots>
 <stats>
  <fwd_damage>10</fwd_damage>
  <accel_mod>10</accel_mod>
 </stats>
 <tags>
  <tag>guild</tag>
  <tag>military</tag>
 </tags>
</ship>
