<?xml version="1.0" encoding="UTF-8"?>
<ship name="Skua">
 <base_type>Skua</base_type>
 <gfx size="132">skua</gfx>
 <sound>shakedown/engine_light</sound>
 <class>Corvette</class>
 <price>1050000</price>
 <points>55</points>
 <time_mod>1.1</time_mod>
 <fabricator>Halcyon Yards</fabricator>
 <faction>Pilots' Guild</faction>
 <description>A pirate-hunter with a lance on each claw. It is a model rather than a sheet, so it banks as it turns and its markers place its guns.</description>
 <characteristics>
  <crew>8</crew>
  <mass>190</mass>
  <fuel_consumption>200</fuel_consumption>
  <cargo>18</cargo>
 </characteristics>
 <health>
  <armour>150</armour>
 </health>
 <slots>
  <weapon size="medium">Cutting Lance</weapon>
  <weapon size="medium">Cutting Lance</weapon>
  <weapon size="medium">Picket Turret</weapon>
  <utility size="medium" prop="systems">Lantern Core</utility>
  <utility size="small">Sprint Burner</utility>
  <utility size="medium" />
  <structure size="medium" prop="engines">Gale Drive</structure>
  <structure size="medium" prop="hull">Carvel Plating</structure>
  <structure size="small">Trim Gyro</structure>
  <structure size="small" />
 </slots>
 <stats>
  <speed_mod>20</speed_mod>
  <accel_mod>25</accel_mod>
  <turn_mod>10</turn_mod>
 </stats>
 <tags>
  <tag>guild</tag>
  <tag>military</tag>
 </tags>
</ship>
