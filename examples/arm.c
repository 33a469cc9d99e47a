#include <math.h>

/* The tip of a two-link arm, and its speed. */
void tip(double *out, const double *q, double l1, double l2) {
    double t1, t2;
    t1 = q[0] + q[1];
    t2 = q[2] + q[3];
    out[0] = l1*cos(q[0]) + l2*cos(t1);
    out[1] = l1*sin(q[0]) + l2*sin(t1);
    out[2] = -l1*q[2]*sin(q[0]) - l2*t2*sin(t1);
    out[3] = l1*q[2]*cos(q[0]) + l2*t2*cos(t1);
}
