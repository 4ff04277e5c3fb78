export default () => <h1>Templates</h1>;
