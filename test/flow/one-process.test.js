const { startService } = require('../support/service');
const { useTraffic } = require('./traffic');

const traffic = useTraffic(startService);

describe('limits', () => void require('./limits')(traffic));
describe('ordering', () => void require('./ordering')(traffic));
