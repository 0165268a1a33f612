<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Carvel Plating">
 <general>
  <slot prop="hull">structure</slot>
  <size>medium</size>
  <mass>90</mass>
  <price>70000</price>
  <description>Overlapping plates that a yard can replace one at a time.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <armour>300</armour>
  <absorb>18</absorb>
  <cargo>20</cargo>
 </specific>
</outfit>
