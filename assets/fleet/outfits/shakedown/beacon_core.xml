<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Beacon Core">
 <general>
  <slot prop="systems">utility</slot>
  <size>large</size>
  <mass>380</mass>
  <price>560000</price>
  <description>Reactor, computer and shield generator in one sealed case.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <cpu_max>900</cpu_max>
  <energy>3600</energy>
  <energy_regen>140</energy_regen>
  <shield>800</shield>
  <shield_regen>14</shield_regen>
 </specific>
</outfit>
