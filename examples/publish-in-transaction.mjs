// Publishes an event if and only if the application's own transaction commits.
//
//   hookline relay --print-sql | psql "$APP_DATABASE_URL"
//   hookline relay --from "$APP_DATABASE_URL" &
//   node publish-in-transaction.mjs order-17 4200
import pg from 'pg';

const [orderId, amount] = process.argv.slice(2);
const db = new pg.Client(process.env.APP_DATABASE_URL);
await db.connect();
await db.query('create table if not exists payments (order_id text primary key, amount integer not null)');

try {
  await db.query('begin');
  await db.query('insert into hookline_outbox (tenant_id, type, data, ordering_key) values ($1, $2, $3, $4)', [
    process.env.TENANT_ID ?? 'default',
    'order.paid',
    JSON.stringify({ order_id: orderId, amount: Number(amount) }),
    orderId,
  ]);
  // This fails for an order that is already paid, and then the event above is rolled back too.
  await db.query('insert into payments values ($1, $2)', [orderId, amount]);
  await db.query('commit');
  console.log(`Recorded the payment of ${orderId}.`);
} catch (error) {
  await db.query('rollback');
  console.error(`Recorded nothing: ${error.message}`);
  process.exitCode = 1;
} finally {
  await db.end();
}
