<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Trim Gyro">
 <general>
  <slot>structure</slot>
  <size>small</size>
  <mass>4</mass>
  <price>11000</price>
  <description>A tighter turn, for a little speed.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <turn_mod>15</turn_mod>
  <speed_mod>-4</speed_mod>
 </specific>
</outfit>
