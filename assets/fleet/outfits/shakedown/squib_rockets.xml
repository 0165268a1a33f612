<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Squib Rockets">
 <general>
  <slot>weapon</slot>
  <size>small</size>
  <mass>6.4</mass>
  <cpu>-3</cpu>
  <price>14000</price>
  <description>Unguided, cheap and plentiful.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="launcher" secondary="1">
  <gfx>shakedown/missile</gfx>
  <sound>shakedown/missile</sound>
  <sound_hit>shakedown/hit</sound_hit>
  <delay>0.7</delay>
  <amount>24</amount>
  <ammo_mass>0.1</ammo_mass>
  <reload_time>3</reload_time>
  <swivel>6</swivel>
  <ai>unguided</ai>
  <duration>1.8</duration>
  <speed>220</speed>
  <accel>600</accel>
  <speed_max>700</speed_max>
  <trail_generator x="-5">smoke plume</trail_generator>
  <damage>
   <type>impact</type>
   <physical>22</physical>
   <penetrate>25</penetrate>
  </damage>
 </specific>
</outfit>
