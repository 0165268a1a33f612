<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Siege Turret">
 <general>
  <slot>weapon</slot>
  <size>large</size>
  <mass>70</mass>
  <cpu>-60</cpu>
  <price>190000</price>
  <description>Slow, heavy shells for slow, heavy targets.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="turret bolt">
  <gfx>shakedown/shell</gfx>
  <sound>shakedown/heavy</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>1.3</delay>
  <speed>700</speed>
  <range>1300</range>
  <falloff>1100</falloff>
  <energy>42</energy>
  <damage>
   <type>kinetic</type>
   <physical>64</physical>
   <penetrate>50</penetrate>
  </damage>
 </specific>
</outfit>
