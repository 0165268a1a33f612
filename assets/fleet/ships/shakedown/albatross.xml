<?xml version="1.0" encoding="UTF-8"?>
<ship name="Albatross">
 <base_type>Albatross</base_type>
 <gfx size="224" sx="10" sy="10">albatross</gfx>
 <sound>shakedown/engine_heavy</sound>
 <class>Carrier</class>
 <price>7800000</price>
 <points>170</points>
 <time_mod>1.5</time_mod>
 <trail_generator x="-86" y="9" h="2">wide ion wake</trail_generator>
 <trail_generator x="-86" y="-9" h="2">wide ion wake</trail_generator>
 <trail_generator x="-79" y="27" h="0">wide ion wake</trail_generator>
 <trail_generator x="-79" y="-27" h="0">wide ion wake</trail_generator>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Pilots' Guild</faction>
 <licence>Guild Charter</licence>
 <cond>faction.reputationGlobal("Pilots' Guild") &gt;= 40</cond>
 <condstr>Your standing with the Pilots' Guild must be at least 40.</condstr>
 <description>Two flight decks on one long keel. An Albatross stays out for years at a time, and most of its crew have never seen it dock.</description>
 <characteristics>
  <crew>240</crew>
  <mass>2300</mass>
  <fuel_consumption>400</fuel_consumption>
  <cargo>160</cargo>
 </characteristics>
 <health>
  <armour>1100</armour>
 </health>
 <slots>
  <weapon size="large" x="72" y="18.5" h="8.5">Petrel Bay</weapon>
  <weapon size="large" x="72" y="-18.5" h="8.5">Tern Bay</weapon>
  <weapon size="large" x="40" y="0" h="15.6">Lance Turret</weapon>
  <weapon size="large" x="-56" y="0" h="17">Siege Turret</weapon>
  <weapon size="medium" x="-48" y="32" h="7.1">Picket Turret</weapon>
  <weapon size="medium" x="-48" y="-32" h="7.1">Picket Turret</weapon>
  <utility size="large" prop="systems">Beacon Core</utility>
  <utility size="large" />
  <utility size="medium" />
  <structure size="large" prop="engines">Tempest Drive</structure>
  <structure size="large" prop="hull">Ironclad Plating</structure>
  <structure size="large" />
  <structure size="medium" />
 </slots>
 <stats>
  <fbay_reload>25</fbay_reload>
  <shield_mod>20</shield_mod>
 </stats>
 <tags>
  <tag>guild</tag>
  <tag>military</tag>
 </tags>
</ship>
