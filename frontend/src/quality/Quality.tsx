export default () => <h1>Quality</h1>;
