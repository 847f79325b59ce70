const { setUpStage, tearDownStage } = require('./stage');

// The parts share one service and one browser, which take longer to start than most journeys take to run.
beforeAll(setUpStage);
afterAll(tearDownStage);

// First, while the lists are short: the accessibility check takes time for each row.
describe('every page', () => void require('./every-page'));
describe('endpoints', () => void require('./endpoints'));
describe('deliveries', () => void require('./deliveries'));
describe('the portal', () => void require('./portal'));
describe('administration', () => void require('./administration'));
describe('Temporal’s UI', () => void require('./temporal-ui'));
