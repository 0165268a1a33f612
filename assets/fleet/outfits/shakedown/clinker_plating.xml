<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Clinker Plating">
 <general>
  <slot prop="hull">structure</slot>
  <size>small</size>
  <mass>14</mass>
  <price>9000</price>
  <description>Overlapping plates that a yard can replace one at a time.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <armour>55</armour>
  <absorb>3</absorb>
  <cargo>4</cargo>
 </specific>
</outfit>
