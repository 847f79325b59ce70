// Each statement of OfficeHero's retry rules, as a receiver written for them sees Hookline under `officehero`.
const { useBrokenReceivers } = require('./broken-receivers');
const { useVariants } = require('./variants');

const variants = useVariants('officehero');
const broken = useBrokenReceivers();

require('./officehero/answers')(variants, broken);
require('./officehero/retries')(variants);
require('./officehero/stopping')(variants);
