/* Clocks for timings, in seconds from any start. */
#ifndef ULNA_DEMO_CLOCK_H
#define ULNA_DEMO_CLOCK_H

double demo_wall_seconds(void);

/* Stands still while other programs have the processor. */
double demo_processor_seconds(void);

#endif
