<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Gale Drive">
 <general>
  <slot prop="engines">structure</slot>
  <size>medium</size>
  <mass>35</mass>
  <price>90000</price>
  <description>A dependable drive for hulls of up to 900 tonnes.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <accel>105</accel>
  <turn>85</turn>
  <speed>190</speed>
  <engine_limit>900</engine_limit>
  <fuel>800</fuel>
 </specific>
</outfit>
