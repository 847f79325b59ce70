// Endpoints' health and the workflows that keep it. The parts share one service, since each start costs seconds.
const { useVariants } = require('../conformance/variants');

const [{ scenario }] = useVariants('standard', ['sqlite']);

require('./rules')(scenario);
require('./signals')(scenario);
require('./holding')(scenario);
require('./delivery-workflow')(scenario);
require('./alerts')(scenario);
