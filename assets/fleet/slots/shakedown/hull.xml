<?xml version="1.0" encoding="UTF-8"?>
<slot name="hull">
 <display>Hull</display>
 <description>Armour and hold.</description>
 <required />
 <exclusive />
</slot>
