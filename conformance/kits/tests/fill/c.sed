/^#include/a #include "receiver.h"
s/return sizeof(void\*);/return receiver_size(max_entities);/
s/(void)state, (void)connection;/receiver_init(state, connection);/
s/return -1;/return receiver_receive(state, snapshot);/
s/(void)state, (void)holdings;/receiver_holdings(state, holdings);/
s/{ (void)state; }/{ receiver_destroy(state); }/
