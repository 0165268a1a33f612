<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Surge Capacitor">
 <general>
  <slot>utility</slot>
  <size>small</size>
  <mass>4</mass>
  <cpu>-5</cpu>
  <price>40000</price>
  <description>Six seconds of faster guns and shields, and then a long rest.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <active cooldown="12">6</active>
  <shield_regen_mod>150</shield_regen_mod>
  <fwd_firerate>40</fwd_firerate>
  <tur_firerate>40</tur_firerate>
 </specific>
</outfit>
