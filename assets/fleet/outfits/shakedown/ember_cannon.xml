<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Ember Cannon">
 <general>
  <slot>weapon</slot>
  <size>small</size>
  <mass>4</mass>
  <cpu>-6</cpu>
  <price>26000</price>
  <description>A slow gun whose hits set bare armour burning.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="bolt">
  <gfx>shakedown/pulse</gfx>
  <sound>shakedown/cannon</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.8</delay>
  <speed>760</speed>
  <range>800</range>
  <falloff>620</falloff>
  <energy>11</energy>
  <swivel>12</swivel>
  <trackmin>0</trackmin>
  <trackmax>0</trackmax>
  <damage>
   <type>energy</type>
   <physical>16</physical>
   <penetrate>5</penetrate>
  </damage>
  <lua>outfits/shakedown/ember_cannon.lua</lua>
 </specific>
</outfit>
