<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Sprint Burner">
 <general>
  <slot>utility</slot>
  <size>small</size>
  <mass>3</mass>
  <cpu>-2</cpu>
  <limit>afterburner</limit>
  <price>30000</price>
  <description>Dumps the battery into the drive.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="afterburner">
  <accel>140</accel>
  <speed>55</speed>
  <energy>45</energy>
  <mass_limit>450</mass_limit>
  <sound>shakedown/afterburner</sound>
 </specific>
</outfit>
