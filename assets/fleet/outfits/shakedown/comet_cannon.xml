<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Comet Cannon">
 <general>
  <slot>weapon</slot>
  <size>small</size>
  <mass>5</mass>
  <cpu>-8</cpu>
  <price>34000</price>
  <description>A showy gun that throws balls of cold plasma a long way.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="bolt">
  <gfx type="shader" size="18" col_size="6">shakedown/comet.frag</gfx>
  <sound>shakedown/cannon</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.7</delay>
  <speed>620</speed>
  <range>900</range>
  <falloff>700</falloff>
  <energy>12</energy>
  <swivel>10</swivel>
  <trackmin>0</trackmin>
  <trackmax>0</trackmax>
  <damage>
   <type>energy</type>
   <physical>14</physical>
   <penetrate>5</penetrate>
  </damage>
 </specific>
</outfit>
