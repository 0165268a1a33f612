<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Candle Core">
 <general>
  <slot prop="systems">utility</slot>
  <size>small</size>
  <mass>8</mass>
  <price>15000</price>
  <description>Reactor, computer and shield generator in one sealed case.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <cpu_max>40</cpu_max>
  <energy>320</energy>
  <energy_regen>22</energy_regen>
  <shield>140</shield>
  <shield_regen>6</shield_regen>
 </specific>
</outfit>
