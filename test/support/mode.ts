/** Whether this is `npm run test:full`, which adds what is too slow for every change. */
export const isFull = process.env.MODE === "full";
