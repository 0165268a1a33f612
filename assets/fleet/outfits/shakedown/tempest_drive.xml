<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Tempest Drive">
 <general>
  <slot prop="engines">structure</slot>
  <size>large</size>
  <mass>110</mass>
  <price>420000</price>
  <description>A dependable drive for hulls of up to 5200 tonnes.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <accel>48</accel>
  <turn>42</turn>
  <speed>110</speed>
  <engine_limit>5200</engine_limit>
  <fuel>1600</fuel>
 </specific>
</outfit>
