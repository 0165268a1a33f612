<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Ironclad Plating">
 <general>
  <slot prop="hull">structure</slot>
  <size>large</size>
  <mass>640</mass>
  <price>380000</price>
  <description>Overlapping plates that a yard can replace one at a time.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <armour>1400</armour>
  <absorb>45</absorb>
  <cargo>60</cargo>
 </specific>
</outfit>
