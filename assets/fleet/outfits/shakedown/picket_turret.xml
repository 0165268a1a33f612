<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Picket Turret">
 <general>
  <slot>weapon</slot>
  <size>medium</size>
  <mass>18</mass>
  <cpu>-18</cpu>
  <price>48000</price>
  <description>Tracks small ships all the way round.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="turret bolt">
  <gfx>shakedown/tracer</gfx>
  <sound>shakedown/cannon</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.42</delay>
  <dispersion>1.5</dispersion>
  <speed>820</speed>
  <range>900</range>
  <falloff>700</falloff>
  <energy>8</energy>
  <damage>
   <type>kinetic</type>
   <physical>12</physical>
   <penetrate>15</penetrate>
  </damage>
 </specific>
</outfit>
