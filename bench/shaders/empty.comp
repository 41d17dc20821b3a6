#version 430
layout(local_size_x = 64) in;

void main()
{
}
