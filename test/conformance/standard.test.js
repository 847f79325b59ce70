// The policy `standard`, and what holds under every policy and on every wire.
const { useVariants } = require('./variants');

const variants = useVariants('standard', ['sqlite']);

require('./standard/retries')(variants);
require('./standard/wire')(variants);
require('./standard/secrets')(variants);
