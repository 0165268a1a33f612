<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Cutting Lance">
 <general>
  <slot>weapon</slot>
  <size>medium</size>
  <mass>16</mass>
  <cpu>-30</cpu>
  <price>85000</price>
  <description>A fixed beam. Point the whole ship.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="beam">
  <shader r="0.35" g="0.9" b="1" a="1" width="9">beam_default</shader>
  <sound>shakedown/beam</sound>
  <range>620</range>
  <duration>2</duration>
  <delay min="0.5">1.6</delay>
  <warmup>0</warmup>
  <energy>48</energy>
  <swivel>8</swivel>
  <turn>60</turn>
  <damage>
   <type>energy</type>
   <physical>52</physical>
   <penetrate>30</penetrate>
  </damage>
 </specific>
</outfit>
