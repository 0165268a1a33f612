<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Lantern Core">
 <general>
  <slot prop="systems">utility</slot>
  <size>medium</size>
  <mass>60</mass>
  <price>110000</price>
  <description>Reactor, computer and shield generator in one sealed case.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <cpu_max>220</cpu_max>
  <energy>1100</energy>
  <energy_regen>58</energy_regen>
  <shield>380</shield>
  <shield_regen>9</shield_regen>
 </specific>
</outfit>
