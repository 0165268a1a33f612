<?xml version="1.0" encoding="UTF-8"?>
<slot name="systems">
 <display>Core Systems</display>
 <description>Power, shields and computing.</description>
 <required />
 <exclusive />
</slot>
