uniform vec3 sunDir;
uniform vec3 sunColor;

vec3 sunlight(vec3 n)
{
    return max(dot(n, -sunDir), 0.0) * sunColor;
}
