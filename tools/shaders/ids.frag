#version 430 core

flat in uint object;
layout(location = 1) out uint id;

void main()
{
    id = object + 1u;
}
