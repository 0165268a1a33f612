<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Breeze Drive">
 <general>
  <slot prop="engines">structure</slot>
  <size>small</size>
  <mass>10</mass>
  <price>18000</price>
  <description>A dependable drive for hulls of up to 190 tonnes.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <accel>190</accel>
  <turn>135</turn>
  <speed>280</speed>
  <engine_limit>190</engine_limit>
  <fuel>400</fuel>
 </specific>
</outfit>
