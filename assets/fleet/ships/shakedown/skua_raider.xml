<?xml version="1.0" encoding="UTF-8"?>
<ship name="Skua Raider" inherits="Skua">
 <gfx size="132">skua_raider</gfx>
 <class display="Raider">Corvette</class>
 <price>1240000</price>
 <faction>Free Hauliers</faction>
 <description>A Skua that changed sides. Its new owners took out a third of the armour, and have not yet missed it.</description>
 <characteristics>
  <mass>160</mass>
 </characteristics>
 <stats>
  <speed_mod>35</speed_mod>
  <accel_mod>40</accel_mod>
  <turn_mod>15</turn_mod>
  <armour_mod>-30</armour_mod>
 </stats>
 <tags>
  <tag>pirate</tag>
 </tags>
</ship>
