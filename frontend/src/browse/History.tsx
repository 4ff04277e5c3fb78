export default () => <h1>History</h1>;
