<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Scatter Cannon">
 <general>
  <slot>weapon</slot>
  <size>medium</size>
  <mass>14</mass>
  <cpu>-14</cpu>
  <price>52000</price>
  <description>Throws a fan of plasma that fades quickly.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="bolt">
  <gfx type="shader" size="9">particles/plasma.frag</gfx>
  <sound>shakedown/heavy</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.9</delay>
  <shots>4</shots>
  <dispersion>5</dispersion>
  <speed_dispersion>50</speed_dispersion>
  <speed>620</speed>
  <range>700</range>
  <falloff>420</falloff>
  <energy>22</energy>
  <swivel>15</swivel>
  <trackmin>0</trackmin>
  <trackmax>0</trackmax>
  <damage>
   <type>energy</type>
   <physical>9</physical>
   <penetrate>15</penetrate>
  </damage>
 </specific>
</outfit>
