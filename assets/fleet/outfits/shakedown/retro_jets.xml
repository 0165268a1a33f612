<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Retro Jets">
 <general>
  <slot>structure</slot>
  <size>small</size>
  <mass>3</mass>
  <price>12000</price>
  <description>Lets a ship back away without turning.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <misc_reverse_thrust>1</misc_reverse_thrust>
 </specific>
</outfit>
