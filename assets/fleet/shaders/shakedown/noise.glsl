/* Smooth noise, for the other shaders here to include. */

#ifndef SHAKEDOWN_NOISE
#define SHAKEDOWN_NOISE

/* A number from 0 to 1 for each corner of a grid. */
float scramble( vec2 corner )
{
   uvec2 whole = uvec2( ivec2( corner ) );
   uint bits = whole.x * 2654435761u + whole.y * 40503u;
   bits = ( bits ^ ( bits >> 15u ) ) * 2246822519u;
   return float( ( bits ^ ( bits >> 13u ) ) & 65535u ) / 65535.0;
}

/* From 0 to 1, with about one bump in each unit. */
float noise( vec2 place )
{
   vec2 corner = floor( place );
   vec2 share = smoothstep( 0.0, 1.0, place - corner );
   float low = mix( scramble( corner ), scramble( corner + vec2( 1.0, 0.0 ) ), share.x );
   float high = mix( scramble( corner + vec2( 0.0, 1.0 ) ), scramble( corner + 1.0 ), share.x );
   return mix( low, high, share.y );
}

#endif
