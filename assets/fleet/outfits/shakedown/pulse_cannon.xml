<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Pulse Cannon">
 <general>
  <slot>weapon</slot>
  <size>small</size>
  <mass>3</mass>
  <cpu>-4</cpu>
  <price>9000</price>
  <description>A light, quick gun that forgives a poor aim.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="bolt">
  <gfx>shakedown/pulse</gfx>
  <sound>shakedown/cannon</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.36</delay>
  <speed>760</speed>
  <range>800</range>
  <falloff>620</falloff>
  <energy>5</energy>
  <swivel>12</swivel>
  <trackmin>0</trackmin>
  <trackmax>0</trackmax>
  <damage>
   <type>energy</type>
   <physical>9</physical>
   <penetrate>5</penetrate>
  </damage>
 </specific>
</outfit>
