const { startCluster } = require('../support/cluster');
const { useTraffic } = require('./traffic');

const traffic = useTraffic(() => startCluster({ workers: 2 }));

describe('limits', () => void require('./limits')(traffic));
describe('ordering', () => void require('./ordering')(traffic));
