<?xml version="1.0" encoding="UTF-8"?>
<ship name="Pelican">
 <base_type>Pelican</base_type>
 <gfx size="128" sx="9" sy="9">pelican</gfx>
 <sound>shakedown/engine_heavy</sound>
 <class>Freighter</class>
 <price>720000</price>
 <points>45</points>
 <time_mod>1.15</time_mod>
 <trail_generator x="-47" y="12" h="1">torch wake</trail_generator>
 <trail_generator x="-47" y="-12" h="1">torch wake</trail_generator>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Free Hauliers</faction>
 <description>Eight containers, a spine to hang them on, and a cab at the front. No Pelican has ever arrived early, and very few have failed to arrive.</description>
 <characteristics>
  <crew>6</crew>
  <mass>310</mass>
  <fuel_consumption>200</fuel_consumption>
  <cargo>420</cargo>
 </characteristics>
 <health>
  <armour>120</armour>
 </health>
 <slots>
  <weapon size="medium" x="29" y="0" h="11.3" />
  <weapon size="medium" x="-33" y="0" h="12.7" />
  <utility size="medium" prop="systems">Lantern Core</utility>
  <utility size="medium" />
  <utility size="small" />
  <structure size="medium" prop="engines">Gale Drive</structure>
  <structure size="medium" prop="hull">Carvel Plating</structure>
  <structure size="medium">Deck Container</structure>
  <structure size="medium" />
  <structure size="small" />
 </slots>
 <stats>
  <cargo_inertia>-40</cargo_inertia>
  <turn_mod>-15</turn_mod>
 </stats>
 <tags>
  <tag>civilian</tag>
  <tag>transport</tag>
 </tags>
</ship>
