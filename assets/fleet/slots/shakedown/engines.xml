<?xml version="1.0" encoding="UTF-8"?>
<slot name="engines">
 <display>Engine</display>
 <description>Thrust, turn and speed.</description>
 <required />
 <exclusive />
</slot>
