<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Lance Turret">
 <general>
  <slot>weapon</slot>
  <size>large</size>
  <mass>85</mass>
  <cpu>-90</cpu>
  <price>310000</price>
  <description>A beam that sweeps on to its target and stays there.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="turret beam">
  <shader r="1" g="0.45" b="0.2" a="1" width="13">beam_default</shader>
  <sound>shakedown/beam</sound>
  <range>900</range>
  <duration>3</duration>
  <delay min="0.8">2.4</delay>
  <energy>85</energy>
  <turn>110</turn>
  <damage>
   <type>energy</type>
   <physical>90</physical>
   <penetrate>55</penetrate>
  </damage>
 </specific>
</outfit>
