#version 450
#define DIRECTION vec2(0.0, 1.0)
#include "glow.inc"
