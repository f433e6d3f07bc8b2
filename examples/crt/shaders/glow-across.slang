#version 450
#define DIRECTION vec2(1.0, 0.0)
#include "glow.inc"
